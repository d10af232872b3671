"""Text that we did not write enters a prompt between tags that it cannot close."""

from html import escape


def fence(tag: str, text: str) -> str:
    return f"<{tag}>\n{escape(text, quote=False)}\n</{tag}>"
