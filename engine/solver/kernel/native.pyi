from typing import TypeAlias

Int: TypeAlias = int
Const: TypeAlias = int
Cards: TypeAlias = int
Row: TypeAlias = list[int]
Table: TypeAlias = memoryview[int]
Table16: TypeAlias = memoryview[int]
Table32: TypeAlias = memoryview[int]
