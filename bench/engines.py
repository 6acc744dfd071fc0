"""The same join from WKB in memory, in SedonaDB, DuckDB and tg."""

import importlib.util
from typing import Any

import numpy as np
import pyarrow as pa

from .harness import Work


def _table(wkb: Any) -> Any:
    return pa.table({"id": np.arange(len(wkb)), "wkb": pa.array(wkb, pa.binary())})


def _query(predicate: str) -> str:
    sides = ", ".join(f"{side} AS (SELECT id, ST_GeomFromWKB(wkb) AS shape FROM {side}_wkb)" for side in "ab")
    return f"WITH {sides} SELECT a.id AS i, b.id AS j FROM a JOIN b ON ST_{predicate}(a.shape, b.shape)"


def _pairs(table: Any) -> Any:
    return np.stack([column.to_numpy() for column in table.columns])


def _sedonadb(left: Any, predicate: str, right: Any) -> Work:
    import sedonadb

    connection = sedonadb.connect()
    for name, wkb in (("a_wkb", left), ("b_wkb", right)):
        # In batches, so that it can use its threads.
        batches = _table(wkb).to_batches(max_chunksize=len(wkb) // 16 + 1)
        connection.create_data_frame(pa.Table.from_batches(batches)).to_memtable().to_view(name)
    return lambda: _pairs(connection.sql(_query(predicate)).to_arrow_table())


def _duckdb(left: Any, predicate: str, right: Any) -> Work:
    import duckdb
    from duckdb_extensions import import_extension

    connection = duckdb.connect()
    import_extension("spatial", con=connection)
    connection.load_extension("spatial")
    for name, wkb in (("a_wkb", left), ("b_wkb", right)):
        connection.from_arrow(_table(wkb)).create(name)
    return lambda: _pairs(connection.sql(_query(predicate)).to_arrow_table())


def _togo(left: Any, predicate: str, right: Any) -> Work:
    import shapely
    import togo

    # tg has no join, so it is given the pairs whose boxes overlap, outside the timing.
    candidates = shapely.STRtree(shapely.from_wkb(right)).query(shapely.from_wkb(left))
    rows = candidates.T.tolist()
    test = getattr(togo.Geometry, predicate)

    def join() -> Any:
        a, b = ([togo.from_wkb(wkb) for wkb in side] for side in (left, right))
        return candidates[:, [test(a[i], b[j]) for i, j in rows]]

    return join


def wkb_peers(left: Any, predicate: str, right: Any) -> tuple[dict[str, Work], list[str]]:
    """The engines that can run this join, and a note on each that cannot."""
    peers, notes = {}, []
    for module, prepare in (("sedonadb", _sedonadb), ("duckdb", _duckdb), ("togo", _togo)):
        if importlib.util.find_spec(module) is None:
            notes.append(f"{module} is not installed")
        elif module == "togo" and predicate == "crosses":
            notes.append("tg has no crosses")
        else:
            peers[module] = prepare(left, predicate, right)
    return peers, notes
