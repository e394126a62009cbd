"""Where cards lie: piles, cells and home."""

from typing import NoReturn

from .errors import InputError
from .wording import quote


class Place(str):
    """A place, which is also its own spelling: piles `1`-`10`, cells `a`-`o`, home `h`.

    `slot` is its index in `Board.piles` or `Board.cells`.
    """

    __slots__ = ("is_cell", "is_pile", "slot")
    is_pile: bool
    is_cell: bool
    slot: int

    def __new__(cls, text: str) -> "Place":
        place = PLACES.get(text.lower())
        if place is None:
            raise InputError(
                f"{quote(text)} is not a place",
                "Piles are 1 to 10, cells are a to g and k to o, and h is home.",
            )
        return place

    @property
    def label(self) -> str:
        """The place as a sentence names it: `pile 3`, `cell a`, `home`."""
        return f"pile {self}" if self.is_pile else f"cell {self}" if self.is_cell else "home"

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("places are immutable")

    def __reduce__(self) -> tuple[type["Place"], tuple[str]]:
        return Place, (str(self),)


def _mint(text: str, slot: int, *, pile: bool = False, cell: bool = False) -> Place:
    place = str.__new__(Place, text)
    for name, value in (("slot", slot), ("is_pile", pile), ("is_cell", cell)):
        object.__setattr__(place, name, value)
    return place


PILES = tuple(_mint(str(slot + 1), slot, pile=True) for slot in range(10))
# As in fc-solve and FreeCell Pro, cell letters skip h, i and j.
CELLS = tuple(_mint(letter, slot, cell=True) for slot, letter in enumerate("abcdefgklmno"))
HOME = _mint("h", 0)
PLACES: dict[str, Place] = {place: place for place in (*PILES, *CELLS, HOME)}
