"""The pieces of LibreOffice's configuration files."""

from xml.sax.saxutils import escape


def group(name: str, content: str, operation: str = "modify") -> str:
    return f'<node oor:name="{name}" oor:op="{operation}">{content}</node>'


def node(name: str, content: str) -> str:
    return group(name, content, "replace")


def values(**properties: str) -> str:
    return _properties(properties, "")


def texts(**properties: str) -> str:
    """Properties that could be translated."""
    return _properties(properties, ' xml:lang="en-US"')


def _properties(properties: dict[str, str], attributes: str) -> str:
    return "".join(
        f'<prop oor:name="{name}"><value{attributes}>{escape(text)}</value></prop>'
        for name, text in properties.items()
    )
