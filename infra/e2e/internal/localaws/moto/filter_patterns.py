"""The filter patterns of CloudWatch Logs: terms, and conditions on JSON. moto matches every event to most of them."""

import json
import operator
import re

import pyparsing as pp
from moto.logs.exceptions import InvalidParameterException

ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}

quoted = pp.QuotedString('"', esc_char="\\", convert_whitespace_escapes=False)
# AWS's regular expressions have no parentheses, and few other symbols.
expression = pp.Regex(r"%[\w :#=@/;,^$?\[\]{}|\\*+.-]+%").set_parse_action(lambda tokens: re.compile(tokens[0][1:-1]))


def terms_test(tokens):
    """AWS ignores the optional terms of a pattern that has other terms too."""
    required, optional, excluded = ([text for sign, text in tokens if sign == wanted] for wanted in ("", "?", "-"))
    if not required and not excluded:
        return lambda message: any(text in message for text in optional)
    return lambda message: all(text in message for text in required) and not any(text in message for text in excluded)


# AWS documents that a term with any other character needs quotes.
word = pp.Regex(r"[\w.]+(?!\S)")
terms = pp.OneOrMore(pp.Group(pp.Opt(pp.one_of("? -"), "") + (quoted | word))).set_parse_action(terms_test)


def select(document, steps):
    """Returns the values that a selector such as $.instances[*] names."""
    values = [document]
    for step in steps:
        members = [value.items() if isinstance(value, dict) else enumerate(value) for value in values if isinstance(value, (dict, list))]
        values = [value for pairs in members for key, value in pairs if step in ("*", str(key))]
    return values


def is_number(value):
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def equals(value, wanted):
    if isinstance(wanted, re.Pattern):
        return isinstance(value, str) and bool(wanted.search(value))
    if isinstance(wanted, str):
        return isinstance(value, str) and bool(re.fullmatch(".*".join(map(re.escape, wanted.split("*"))), value, re.DOTALL))
    return is_number(value) and value == wanted


def condition_test(tokens):
    steps, verb, wanted = tokens
    if verb == "NOT":
        return lambda document: not select(document, steps)

    def holds(value):
        if verb == "IS":
            return value is {"NULL": None, "TRUE": True, "FALSE": False}[wanted]
        if verb in ORDERINGS:
            return is_number(value) and ORDERINGS[verb](value, wanted)
        return not isinstance(value, (dict, list)) and equals(value, wanted) == (verb == "=")

    return lambda document: any(map(holds, select(document, steps)))


def joined(combine):
    return lambda tokens: lambda document: combine(test(document) for test in tokens[0])


def json_test(tokens):
    def matches(message):
        try:
            document = json.loads(message)
        except ValueError:
            return False
        return tokens[0](document)

    return matches


number = pp.Regex(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?(?![\w.*-])").set_parse_action(lambda tokens: float(tokens[0]))
step = pp.Suppress(".") + pp.Regex(r"[\w-]+|\*") | pp.Suppress("[") + pp.Regex(r"\d+|\*") + pp.Suppress("]")
selector = pp.Group(pp.Suppress("$") + pp.OneOrMore(step))
comparison = (
    pp.one_of("= !=") + (quoted | expression | number | pp.Regex(r"[\w.*-]+"))
    | pp.one_of(list(ORDERINGS)) + number
    | "IS" + pp.one_of("NULL TRUE FALSE")
    | "NOT" + pp.Literal("EXISTS")
)
conditions = pp.infix_notation(
    (selector + comparison).set_parse_action(condition_test),
    [(pp.Suppress("&&"), 2, pp.OpAssoc.LEFT, joined(all)), (pp.Suppress("||"), 2, pp.OpAssoc.LEFT, joined(any))],
)
pattern = (
    (pp.Suppress("{") + conditions + pp.Suppress("}")).set_parse_action(json_test)
    | expression.copy().add_parse_action(lambda tokens: tokens[0].search)
    | terms
)


def parse(text):
    """Returns a function that says whether a message matches."""
    if len(text) > 1024:
        raise InvalidParameterException(constraint="Member must have length less than or equal to 1024", parameter="filterPattern", value=text)
    if not text.strip():
        return lambda _message: True
    try:
        return pattern.parse_string(text, parse_all=True)[0]
    except (pp.ParseBaseException, re.error) as error:
        raise InvalidParameterException(f"Invalid filter pattern, or one that the local AWS does not know: {error}") from error
