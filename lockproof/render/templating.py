"""The templates of the HTML report and the SVG plot. Whatever goes into one is escaped."""

import functools
from typing import TYPE_CHECKING

from lockproof.render import text

if TYPE_CHECKING:
    from jinja2 import Environment


@functools.cache
def _environment() -> "Environment":
    import jinja2  # slow to import, and most runs write no page

    made = jinja2.Environment(
        loader=jinja2.PackageLoader("lockproof.render"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.policies["json.dumps_kwargs"] = {"sort_keys": False}
    return made


def render(template: str, **values: object) -> str:
    return text.printable(_environment().get_template(template).render(values))
