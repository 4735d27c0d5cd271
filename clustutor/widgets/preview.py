"""The top of a learner's table, with a menu for the role of each column."""

from collections.abc import Callable
from typing import get_args

import ipywidgets

from ..reading.roles import Role, Roles
from ..reading.sheet import Sheet
from .form import text

MOST_COLUMNS, ROWS_SHOWN = 100, 3


class Preview(ipywidgets.HBox):
    """`menus` has one for each column, by its title."""

    def __init__(self, sheet: Sheet, roles: Roles, changed: Callable[[object], None]) -> None:
        self._found = roles
        self.menus: dict[str, ipywidgets.Dropdown] = {}
        boxes = []
        for title, cells in list(sheet.titled.items())[:MOST_COLUMNS]:
            menu = ipywidgets.Dropdown(
                options=get_args(Role), value=roles[title], layout={"width": "7.5em"}
            )
            menu.observe(changed, "value")
            self.menus[title] = menu
            heading = text(title[:30])
            heading.style.font_size = "1.1em"
            sample = [text(str(cell)[:16], margin="-4px 4px") for cell in cells[:ROWS_SHOWN]]
            column = [heading, menu, *sample]
            boxes.append(ipywidgets.VBox(column, layout={"flex": "none", "overflow": "hidden"}))
        if len(roles) > MOST_COLUMNS:
            boxes.append(text(f"and {len(roles) - MOST_COLUMNS:,} more, as they were read"))
        super().__init__(boxes, layout={"overflow": "auto", "grid_gap": "8px"})
        self.add_class("ct-preview")

    @property
    def roles(self) -> Roles:
        return self._found | {title: menu.value for title, menu in self.menus.items()}
