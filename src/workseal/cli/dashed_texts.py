"""Lets a text begin with a dash, as `- ran the tests` does, where it can't be an option."""

import click


def protected(root: click.Context, arguments: list[str]) -> list[str]:
    """If an argument is such a text, return the line with all its arguments after a `--`."""
    command, before, texts = root.command, list[str](), list[str]()
    rest = iter(arguments)
    for word in rest:
        options = {
            flag: p for p in command.params if isinstance(p, click.Option) for flag in p.opts
        }
        if word == "--":
            texts += rest
        elif option := options.get(word):
            count = 0 if option.is_flag else option.nargs
            values = [value for _, value in zip(range(count), rest, strict=False)]
            if len(values) < count:
                return arguments  # The real parse reports it.
            before += [word, *values]
        elif word.startswith("-") and len(word) > 1 and not _is_text(word, options):
            before.append(word)
        elif not isinstance(command, click.Group):
            texts.append(word)
        elif below := command.get_command(root, word):
            command = below
            before.append(word)
        else:
            return arguments
    is_needed = any(text.startswith("-") and len(text) > 1 for text in texts)
    return [*before, "--", *texts] if is_needed else arguments


def _is_text(word: str, options: dict[str, click.Option]) -> bool:
    """A word with a space is text, unless the space is in an option's value: `-m"Fixed it"`."""
    if len(word.split()) < 2:
        return False
    if word.startswith("--"):
        return len(word.partition("=")[0].split()) > 1
    option = options.get(word[:2])
    return option is None or option.is_flag or word[2].isspace()
