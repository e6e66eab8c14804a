"""The databases that the query is tested on. Each server runs in a temporary folder of its own,
on a Unix socket and with no network."""

import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import duckdb
import pandas as pd
import pg8000.dbapi
import pymysql
import pytest
from sqlglot import exp

ERRORS = (sqlite3.Error, duckdb.Error, pg8000.dbapi.Error, pymysql.Error)


@dataclass
class Database:
    connection: object
    dialect: str
    text: str  # a type whose own order and equality are not Python's

    def load(self, clients, types=None):
        """As the table `clients`. `types` are in standard SQL, and overrule the frame's own."""
        usual = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN"}
        chosen = {name: usual.get(clients[name].dtype.kind, self.text) for name in clients}
        chosen |= types or {}
        if self.dialect == "mysql":  # whose REAL has eight bytes
            chosen = {name: kind.replace("REAL", "FLOAT") for name, kind in chosen.items()}
        columns = [
            f"{exp.to_identifier(name, quoted=True).sql(self.dialect)} {kind}"
            for name, kind in chosen.items()
        ]
        mark = "?" if self.dialect in ("sqlite", "duckdb") else "%s"
        rows = ", ".join([f"({', '.join([mark] * clients.shape[1])})"] * len(clients))
        cells = clients.astype(object).where(clients.notna(), None).to_numpy().ravel().tolist()
        self.run("DROP TABLE IF EXISTS clients")
        self.run(f"CREATE TABLE clients ({', '.join(columns)})")
        self.run(f"INSERT INTO clients VALUES {rows}", cells)

    def run(self, sql, *values):
        with closing(self.connection.cursor()) as cursor:
            cursor.execute(sql, *values)
            names = [column[0] for column in cursor.description or []]
            return pd.DataFrame(list(cursor.fetchall()) if names else [], columns=names)


def program(name, package):
    """Debian keeps both servers off an ordinary user's PATH."""
    folders = [*os.get_exec_path(), "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")]
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not found:
        give_up = pytest.fail if os.environ.get("REQUIRE_DATABASES") else pytest.skip
        give_up(f"The SQL was not tested on a server: there is no {name}. Install {package}.")
    return Path(found).resolve()


@contextmanager
def private_folder():
    """A folder, and how to run a program in it. PostgreSQL refuses to run as root."""
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.name == "posix" and os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        yield folder, options


@contextmanager
def served(command, options, connect, stop):
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=log, stderr=log, **options) as server,
    ):
        try:
            deadline, connection = time.monotonic() + 120, None
            while not connection and server.poll() is None and time.monotonic() < deadline:
                time.sleep(0.1)
                connection = connect()
            log.seek(0)
            assert connection, log.read()
            with closing(connection):
                yield connection
        finally:
            server.send_signal(stop)


@contextmanager
def postgres():
    initdb = program("initdb", "postgresql")
    with private_folder() as (folder, options):
        data = f"{folder}/data"
        settings = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        subprocess.run([initdb, data, "--no-sync", *settings], check=True, **options)

        def connect():
            state = Path(data, "postmaster.pid")
            if state.exists() and "ready" in state.read_text("utf-8").split():
                return pg8000.dbapi.connect("postgres", unix_sock=f"{folder}/.s.PGSQL.5432")

        command = [initdb.with_name("postgres"), "-D", data, "-k", folder, "-h", "", "-p", "5432"]
        with served([*command, "-F"], options, connect, signal.SIGINT) as connection:
            connection.autocommit = True
            yield Database(connection, "postgres", 'TEXT COLLATE "und-x-icu"')


@contextmanager
def mariadb():
    server = program("mariadbd", "mariadb-server-core")
    with private_folder() as (folder, options):
        socket = f"{folder}/socket"

        def connect():
            if Path(socket).exists():
                return pymysql.connect(unix_socket=socket, user="root", autocommit=True)

        places = [f"--datadir={folder}", f"--tmpdir={folder}", f"--socket={socket}"]
        command = [server, "--no-defaults", "--skip-networking", "--skip-grant-tables", *places]
        with served(command, options, connect, signal.SIGTERM) as connection:
            database = Database(connection, "mysql", "VARCHAR(200) COLLATE utf8mb4_general_ci")
            database.run("CREATE DATABASE lender")
            database.run("USE lender")
            yield database


@contextmanager
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield Database(connection, "sqlite", "TEXT COLLATE NOCASE")


@contextmanager
def duck():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield Database(connection, "duckdb", "TEXT COLLATE NOCASE.NOACCENT")


@pytest.fixture(scope="session")
def started():
    """Starts a database when it is first wanted, and keeps it for the session."""
    with ExitStack() as running:
        yield cache(lambda start: running.enter_context(start()))


@pytest.fixture(scope="module", params=[sqlite, duck, postgres, mariadb])
def database(request, started):
    return started(request.param)
