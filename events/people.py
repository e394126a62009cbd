"""Who is who. Events keep the signature that they were written under, and `People` resolves it.

A signature is a name, or the id of a database's player who has none. As with git's mailmap,
history is never rewritten: an alias says that two signatures are one person's.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

import attrs
from rpds import HashTrieMap, HashTrieSet

from .errors import BadEventError

# None stands only in events from before format 4, which do not tell unnamed people apart.
Signature: TypeAlias = str | None

MAX_SIGNATURES = 1000
# No name starts with a space.
_UNNAMED = " #"
# Whoever played a record that names no player.
NOBODY = f"{_UNNAMED}nobody"


class Author(NamedTuple):
    """Who wrote something: a person, or the `solver` for that person."""

    signature: Signature
    solver: bool = False


def signature_of(name: str | None, player_id: str | None) -> Signature:
    """Return the signature that an event gives in two fields."""
    return name if player_id is None else _UNNAMED + player_id


def name_in(signature: Signature) -> str | None:
    """Return the name in a signature; None if it is an id."""
    return None if id_in(signature) is not None else signature


def id_in(signature: Signature) -> str | None:
    """Return the id in a signature; None if it is a name."""
    is_id = signature and signature.startswith(_UNNAMED)
    return signature.removeprefix(_UNNAMED) if signature and is_id else None


def in_order(signature: Signature) -> str:
    """Sort people by name, and put those with none first."""
    return signature or ""


@lru_cache(4096)
def folded(signature: Signature) -> str:
    """Strip a name of its case, spacing and Unicode form, so that its spellings compare equal."""
    if name := name_in(signature):
        return "".join(normalize("NFKC", normalize("NFKC", name).casefold()).split())
    return signature or _UNNAMED


class _Person(NamedTuple):
    """Someone's signatures, and the one that they are `called` by since the alias `version`."""

    signatures: HashTrieSet[Signature]
    called: Signature
    version: int = -1

    @property
    def precedence(self) -> tuple[object, ...]:
        """Lowest for a name, and then for the latest. It is the same in every copy."""
        return name_in(self.called) is None, -self.version, self.called or ""


@attrs.frozen
class People:
    """A union-find of signatures. The same aliases give the same people, in any order."""

    # The highest version of each alias, by its old and its new signature.
    aliases: HashTrieMap[tuple[Signature, Signature], int] = attrs.Factory(HashTrieMap)
    # From each folded signature to that under which its person is kept.
    _roots: HashTrieMap[str, str] = attrs.Factory(HashTrieMap)
    _persons: HashTrieMap[str, _Person] = attrs.Factory(HashTrieMap)

    def __contains__(self, signature: Signature) -> bool:
        return folded(signature) in self._roots

    @property
    def everyone(self) -> list[Signature]:
        """Each person once, those without a name first."""
        return sorted((one.called for one in self._persons.values()), key=in_order)

    def resolve(self, signature: Signature) -> Signature:
        """Return the one signature that stands for this person."""
        root = self._roots.get(folded(signature))
        return signature if root is None else self._persons[root].called

    def name(self, signature: Signature) -> str | None:
        """Return what this person is called now; None if they have no name."""
        return name_in(self.resolve(signature))

    def version(self, signature: Signature) -> int:
        """Return the version of the alias that says what a known person is called."""
        return self._persons[self._roots[folded(signature)]].version

    def same(self, one: Signature, other: Signature) -> bool:
        return one == other or self.resolve(one) == self.resolve(other)

    def signatures(self, signature: Signature) -> Collection[Signature]:
        """Return all of this person's signatures that have been met."""
        root = self._roots.get(folded(signature))
        return () if root is None else self._persons[root].signatures

    def meeting(self, signature: Signature) -> People:
        """Return these people with one more signature, which may be a known one respelt."""
        if signature in self.signatures(signature):
            return self
        return self._joining(signature, _Person(HashTrieSet([signature]), signature))

    def with_alias(self, old: Signature, new: Signature, version: int) -> People:
        """Return these people with `old` as another signature of `new`.

        The highest version gives their name. Raises `BadEventError` past `MAX_SIGNATURES`.
        """
        people = self.meeting(old).meeting(new)
        aliases = self.aliases.insert((old, new), max(version, self.aliases.get((old, new), 0)))
        root = people._roots[folded(old)]
        people = attrs.evolve(people, aliases=aliases)._joining(new, people._persons[root], root)
        return people._joining(new, _Person(HashTrieSet(), new, version))

    def _joining(self, signature: Signature, part: _Person, was: str | None = None) -> People:
        """Add `part` to the person who has this signature. It `was` a person of its own."""
        root = self._roots.get(folded(signature), folded(signature))
        known = self._persons.get(root) or part
        first = min(known, part, key=lambda one: one.precedence)
        person = first._replace(signatures=known.signatures.update(part.signatures))
        if len(person.signatures) > MAX_SIGNATURES:
            raise BadEventError(f"one person has at most {MAX_SIGNATURES:,} names in a game")
        roots = self._roots.update({folded(each): root for each in part.signatures})
        persons = self._persons if was is None else self._persons.remove(was)
        return People(self.aliases, roots, persons.insert(root, person))
