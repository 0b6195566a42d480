"""Puts a server's data on one kind of storage or another, and looks at what is stored there."""

import sqlite3
from contextlib import closing

from .postgres import psql


def prepare(server, *, url=None, encrypted=False):
    """Makes the data folder of a server that hasn't started."""
    options = (["--database", url] if url else []) + ([] if encrypted else ["--no-encrypt"])
    server.cli("store", "init", *options)
    return server


def prepare_as_asked(server, request):
    """Follows pytest's options --postgres and --encrypted. Most tests need rows they can read."""
    if request.node.get_closest_marker("plain_sqlite"):
        prepare(server)
        return
    if request.node.get_closest_marker("own_storage"):
        return
    on_postgres = request.config.getoption("postgres")
    url = request.getfixturevalue("postgres").new_url() if on_postgres else None
    prepare(server, url=url, encrypted=request.config.getoption("encrypted"))


def join(server, first):
    """Makes `server` another node of `first`'s PostgreSQL store."""
    server.cli("store", "init", "--database", url_of(first), "--keys", first.data / "keys")
    return server


def url_of(server):
    """None on SQLite."""
    file = server.data / "database"
    return file.read_text().strip() if file.exists() else None


def edit(server, statement):
    """Changes rows behind the product's back."""
    if url := url_of(server):
        assert not psql(url, statement).endswith(" 0")
        return
    with closing(sqlite3.connect(server.data / "seamline.db")) as database, database:
        assert database.execute(statement).rowcount > 0


def is_stored(server, text):
    """Whether `text` stands in the data folder's files or in a row in PostgreSQL."""
    if any(text.encode() in file.read_bytes() for file in server.data.iterdir()):
        return True
    if not (url := url_of(server)):
        return False
    tables = psql(url, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    rows = psql(url, " UNION ALL ".join(f"SELECT t::text FROM {t} t" for t in tables.split()))
    return text in rows or text.encode().hex() in rows
