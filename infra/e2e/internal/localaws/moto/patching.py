"""How the other scripts change moto."""


def around(cls, name=None):
    """Replaces a method with a function whose first argument is the method replaced."""

    def install(function):
        method = name or function.__name__
        original = getattr(cls, method)
        setattr(cls, method, lambda *args, **kwargs: function(original, *args, **kwargs))

    return install
