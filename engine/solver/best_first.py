"""Best-first search over packed positions."""

from heapq import heappop, heappush

from .packed import STEP_BITS, Table

_NODE_BITS = 24
_SCORE_SHIFT = _NODE_BITS + STEP_BITS
_STEP, _LINK = (1 << STEP_BITS) - 1, (1 << _SCORE_SHIFT) - 1
_ALL_HOME = 0xDDDDDDDD


def search(board, weights, budget):
    table = Table(board.rules, weights)
    position = table.pack(board)
    seen = {position}
    positions, links, depths = [position], [0], [0]
    queue = []
    stages = {}
    gaps = table.gaps
    depth = 0
    while position[2] != _ALL_HOME:
        budget.spend()
        stage = position[2] << 8 | sum([gaps[pile] for pile in position[0]])
        tried = stages[stage] = stages.get(stage, 0) + 1
        base = int(depth * weights.move + tried * weights.stall) << _SCORE_SHIFT | (
            _LINK - (len(positions) - 1 << STEP_BITS) - _STEP
        )
        for step in table.steps(position):
            heappush(queue, base + (step >> STEP_BITS << _SCORE_SHIFT) + (step & _STEP))
        while position in seen:
            if not queue:
                return None
            link = heappop(queue) & _LINK
            parent = _LINK - link >> STEP_BITS
            position = table.after(positions[parent], link & _STEP)
        seen.add(position)
        depth = depths[parent] + 1
        positions.append(position)
        links.append(link)
        depths.append(depth)
    steps, node = [], len(positions) - 1
    while node:
        steps.append(links[node] & _STEP)
        node = _LINK - links[node] >> STEP_BITS
    return table.unpack(board, reversed(steps))
