"""What `_compiled` offers, from the source."""

from .beam import Beam
from .best_first import BestFirst
from .digging import Digger
from .parking import dig_line
from .player import Player
from .weights import Weights

__all__ = ["Beam", "BestFirst", "Digger", "Player", "Weights", "dig_line"]
