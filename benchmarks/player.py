"""What a step costs in the full-screen player: `python benchmarks/player.py`."""

import asyncio
import time
from statistics import median

from textual import events

from cardlog.cli.player import Player
from cardlog.replays import Library, Position

SIZE = (120, 40)
DEPTH = 100_000
STRIDE, ROUNDS = 10, 5


async def _press(player: Player, key: str) -> None:
    """Send a key, and wait until the screen has been drawn."""
    await player.on_event(events.Key(key, None))
    drawn = asyncio.Event()
    player.screen.call_after_refresh(drawn.set)
    await drawn.wait()


async def _time_keys(position: Position, keys: list[str], group: int) -> float:
    with Library(":memory:") as library:
        player = Player(library, position)
        async with player.run_test(size=SIZE) as pilot:
            await pilot.pause()
            costs = []
            for _ in range(ROUNDS):
                start = time.process_time()
                for key in keys:
                    await _press(player, key)
                costs.append((time.process_time() - start) / group)
    return median(costs)


def step_seconds(position: Position) -> float:
    """CPU seconds from an arrow key to the redrawn screen, stepping to and fro at `position`.

    The line must have ten moves before the position, or else ten after it.
    """
    away, back = ("left", "right") if position.at >= STRIDE else ("right", "left")
    return asyncio.run(_time_keys(position, [away] * STRIDE + [back] * STRIDE, 2 * STRIDE))


def move_seconds(position: Position) -> float:
    """The same for a move between cells a and b, which is stored."""
    return asyncio.run(_time_keys(position, list("abba"), 2))


def main() -> None:
    with Library(":memory:") as library:
        for depth in (10, DEPTH):
            game = library.new("bakers-two-deck", 1)
            shuffling = ["6h", "4h", "1h", "6a", *["ab", "ba"] * (depth // 2 - 2)]
            tip = game.move(*shuffling).position
            print(f"a step at move {depth:,}: {step_seconds(tip) * 1000:.1f} ms")
            print(f"a move at move {depth:,}: {move_seconds(tip) * 1000:.1f} ms")


if __name__ == "__main__":
    main()
