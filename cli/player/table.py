"""The widget that shows the cards and reports what the mouse does to them."""

from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from .picture import Picture, Scene, Spot


class Table(Widget):
    class Clicked(Message):
        """`spot` is None on the bare table."""

        def __init__(self, spot: Spot | None, double: bool) -> None:
            super().__init__()
            self.spot, self.double = spot, double

    class Dragged(Message):
        """A drag has left `spot`. Its end is a click."""

        def __init__(self, spot: Spot) -> None:
            super().__init__()
            self.spot = spot

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene
        self._drawn: tuple[object, Picture] | None = None
        self._pressed: Spot | None = None

    def show(self, scene: Scene) -> None:
        if scene != self._scene:
            self._scene, self._drawn = scene, None
            self.refresh()

    @property
    def picture(self) -> Picture:
        size = self.size
        if not self._drawn or self._drawn[0] != size:
            self._drawn = size, Picture(self._scene, size, not self.app.no_color)
        return self._drawn[1]

    def render_line(self, y: int) -> Strip:
        return self.picture.row(y)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self.picture.spot_at(event.offset)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._drag_to(self.picture.spot_at(event.offset))

    def on_click(self, event: events.Click) -> None:
        spot = self.picture.spot_at(event.offset)
        self._drag_to(spot)
        self._pressed = None
        self.post_message(self.Clicked(spot, event.chain > 1))

    def _drag_to(self, spot: Spot | None) -> None:
        start = self._pressed
        if start and (start.count or start.card) and spot and spot.place is not start.place:
            self._pressed = None
            self.post_message(self.Dragged(start))
