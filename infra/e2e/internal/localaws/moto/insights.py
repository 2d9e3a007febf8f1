"""The common commands of Logs Insights. moto ignores `filter` and `stats`, and finds no field in JSON.

The grammar turns each expression into a function of a row, and each command into a function of a Table.
A query that it does not know is refused, so that no answer is silently wrong.
"""

import json
import operator
import re
import statistics
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import pyparsing as pp
from moto.logs.exceptions import LogsClientError

pp.ParserElement.enable_packrat()


@dataclass
class Table:
    rows: list
    # The fields to show. With none, AWS shows the time and the message.
    shown: tuple = ()


class Time(int):
    """Milliseconds since 1970, which a result shows as a date."""

    def __str__(self):
        return datetime.fromtimestamp(self / 1000, UTC).isoformat(" ", "milliseconds").removesuffix("+00:00")


def flatten(value, name=""):
    """Names nested values as AWS does: instances.0 is the first of the list `instances`."""
    if not isinstance(value, (dict, list)):
        return {name: int(value) if isinstance(value, bool) else value}
    fields = {}
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        fields |= flatten(member, f"{name}.{key}" if name else str(key))
    return fields


def row_of(group, stream, event):
    try:
        fields = flatten(json.loads(event.message))
    except ValueError:
        fields = {}
    return fields | {
        "@timestamp": Time(event.timestamp),
        "@message": event.message,
        "@logStream": stream.log_stream_name,
        "@log": f"{group.account_id}:{group.name}",
        "@ptr": event.event_id,
    }


# Expressions.


def like(value, wanted):
    return value is not None and bool(wanted.search(str(value)) if isinstance(wanted, re.Pattern) else wanted in str(value))


def ordering(compare):
    return lambda a, b: None not in (a, b) and isinstance(a, str) == isinstance(b, str) and compare(a, b)


COMPARISONS = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": ordering(operator.lt),
    "<=": ordering(operator.le),
    ">": ordering(operator.gt),
    ">=": ordering(operator.ge),
    "=~": like,
    "like": like,
    "not like": lambda value, wanted: not like(value, wanted),
    "in": lambda value, wanted: value in wanted,
    "not in": lambda value, wanted: value not in wanted,
}
FUNCTIONS = {
    "ispresent": lambda value: value is not None,
    "isempty": lambda value: value in (None, ""),
    "coalesce": lambda *values: next((value for value in values if value is not None), None),
    "concat": lambda *values: "".join(str(value) for value in values if value is not None),
    "strcontains": like,
}
# Each takes the values that are present, newest first.
AGGREGATES = {
    "count": len,
    "count_distinct": lambda values: len(set(values)),
    "sum": sum,
    "avg": statistics.fmean,
    "min": min,
    "max": max,
    "latest": operator.itemgetter(0),
    "earliest": operator.itemgetter(-1),
}
MILLISECONDS = {"s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}


def keyword(words):
    return pp.CaselessKeyword(words).suppress()


def one_of(words):
    return pp.one_of(list(words), as_keyword=True, caseless=True)


def call(name, arguments):
    return name + pp.Suppress("(") + arguments + pp.Suppress(")")


def meaning(grammar, build):
    """Gives the tokens of a piece of grammar to `build` as its arguments."""
    return grammar.copy().add_parse_action(lambda tokens: [build(*tokens)])


def bin_of(count, unit):
    width = count * MILLISECONDS[unit]
    return lambda row: Time(row["@timestamp"] // width * width)


def joined(combine):
    return lambda tokens: lambda row: combine(test(row) for test in tokens[0])


expression = pp.Forward()
name = pp.QuotedString("`") | pp.Regex(r"[@A-Za-z_][\w.]*")
literal = pp.QuotedString('"', esc_char="\\") | pp.QuotedString("'", esc_char="\\") | pp.common.number
regex = meaning(pp.Regex(r"/(\\.|[^/])*/"), lambda text: re.compile(text[1:-1]))
choices = meaning(pp.Suppress("[") + pp.DelimitedList(literal) + pp.Suppress("]"), lambda *values: values)
operand = (
    meaning(literal | regex | choices, lambda value: lambda _row: value)
    | meaning(call(keyword("bin"), pp.common.integer + pp.one_of(list(MILLISECONDS))), bin_of)
    | meaning(call(one_of(FUNCTIONS), pp.DelimitedList(expression)), lambda f, *args: lambda row: FUNCTIONS[f](*(arg(row) for arg in args)))
    | meaning(name, lambda field: lambda row: row.get(field))
)
comparison = meaning(
    operand + pp.one_of(list(COMPARISONS), caseless=True) + operand,
    lambda left, verb, right: lambda row: COMPARISONS[verb](left(row), right(row)),
)
expression <<= pp.infix_notation(
    comparison | operand,
    [
        (keyword("not") | pp.Suppress("!"), 1, pp.OpAssoc.RIGHT, lambda tokens: lambda row: not tokens[0][0](row)),
        (keyword("and"), 2, pp.OpAssoc.LEFT, joined(all)),
        (keyword("or"), 2, pp.OpAssoc.LEFT, joined(any)),
    ],
)


def aggregate_of(function, value=lambda _row: 1):
    def over(rows):
        values = [found for found in map(value, rows) if found is not None]
        return AGGREGATES[function](values) if values or function.startswith("count") else None

    return over


aggregate = meaning(call(one_of(AGGREGATES), pp.Opt(pp.Suppress("*") | expression)), aggregate_of)


def columns(grammar):
    """Parses a list into a dict from each column's name to its function. With no `as`, its text is its name."""

    def column(text, _start, tokens):
        start, (function,), end, *alias = tokens
        return [(alias[0] if alias else text[start:end].strip(" \t\n`"), function)]

    one = (pp.Located(grammar) + pp.Opt(keyword("as") + name)).set_parse_action(column)
    return meaning(pp.DelimitedList(one), lambda *pairs: dict(pairs))


# Commands.


def fields(table, added):
    rows = [row | {field: value(row) for field, value in added.items()} for row in table.rows]
    return Table(rows, (*table.shown, *added))


def stats(table, aggregates, keys=None):
    keys, groups = keys or {}, {}
    for row in table.rows:
        groups.setdefault(tuple(key(row) for key in keys.values()), []).append(row)
    rows = [dict(zip(keys, group)) | {field: over(rows) for field, over in aggregates.items()} for group, rows in groups.items()]
    return Table(rows, (*keys, *aggregates))


def sort(table, *keys):
    rows = list(table.rows)
    for field, direction in reversed(keys):
        rows.sort(key=lambda row: sort_key(row.get(field)), reverse=direction == "desc")
    return replace(table, rows=rows)


def sort_key(value):
    return value is not None, isinstance(value, str), value


def dedup(table, *names):
    first = {}
    for row in table.rows:
        first.setdefault(tuple(row.get(field) for field in names), row)
    return replace(table, rows=list(first.values()))


COMMANDS = {
    "fields": (columns(expression), fields),
    "display": (columns(expression), lambda table, shown: fields(Table(table.rows), shown)),
    "filter": (expression, lambda table, test: replace(table, rows=list(filter(test, table.rows)))),
    "stats": (columns(aggregate) + pp.Opt(keyword("by") + columns(expression)), stats),
    "sort": (pp.DelimitedList(pp.Group(name + pp.Opt(one_of(["asc", "desc"]), "asc"))), sort),
    "dedup": (pp.DelimitedList(name), dedup),
    "limit": (pp.common.integer, lambda table, count: replace(table, rows=table.rows[:count])),
}
commands = pp.DelimitedList(pp.MatchFirst(pp.Group(pp.CaselessKeyword(verb) - grammar) for verb, (grammar, _) in COMMANDS.items()), "|")


def execute(log_groups, query, start_time, end_time):
    """Stands in for moto's execute_query. The times are in seconds, and both are included."""
    try:
        parsed = commands.parse_with_tabs().parse_string(query, parse_all=True)
    except (pp.ParseBaseException, re.error) as error:
        message = f"The query is wrong, or needs more than the local AWS knows ({', '.join(COMMANDS)}): {error}"
        raise LogsClientError("MalformedQueryException", message) from error
    rows = [
        row_of(group, stream, event)
        for group in log_groups
        for stream in group.streams.values()
        for event in stream.events
        if start_time <= event.timestamp // 1000 <= end_time
    ]
    table = sort(Table(rows), ("@timestamp", "desc"), ("@ptr", "desc"))
    for verb, *arguments in parsed:
        table = COMMANDS[verb][1](table, *arguments)
    shown = (*(table.shown or ("@timestamp", "@message")), "@ptr")
    return [{field: row[field] for field in shown if row.get(field) is not None} for row in table.rows]
