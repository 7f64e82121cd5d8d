"""Names as figures and the report show them."""


def words(name: str) -> str:
    """A norm, group of norms, strategy or key, in words."""
    name = name.replace("kl_distance", "KL distance").replace("sharma_mittal", "Sharma-Mittal")
    return name.replace("_", " ")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def heading(title: str, settings: str) -> str:
    """A title and the settings that hold throughout a figure, of which either may be empty."""
    return ": ".join(filter(None, [title, settings]))


def shortened(name: str, width: int, tail: int = 0) -> str:
    """A user's name in at most `width` characters, which end with its last `tail`."""
    return name if len(name) <= width else f"{name[: width - tail - 1]}…{name[len(name) - tail :]}"
