"""A real Redis Cluster, and a real master, replica and Sentinel, on loopback ports and behind passwords."""

import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.crc import key_slot
from redis.retry import Retry

from tests.processes import free_port, wait_until

HOST = "127.0.0.1"
PASSWORD = "store/p@ss+word"
SENTINEL_PASSWORD = "watch&p+ss"
SLOTS = 16384


class Node:
    def __init__(self, folder, *lines, sentinel=False):
        self.port = free_port()
        self.address = f"{HOST}:{self.port}"
        password = SENTINEL_PASSWORD if sentinel else PASSWORD
        if not sentinel:
            lines = ('save ""', f"masterauth {PASSWORD}", "repl-diskless-sync-delay 0", *lines)
        folder = folder / str(self.port)
        folder.mkdir()
        settings = folder / "redis.conf"
        settings.write_text(
            "\n".join([f"bind {HOST}", f"port {self.port}", f"requirepass {password}", *lines, ""])
        )
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        self.process = subprocess.Popen(
            [program, settings, *["--sentinel"] * sentinel], cwd=folder, stdout=subprocess.DEVNULL
        )
        self.client = redis.Redis(HOST, self.port, password=password, retry=Retry(NoBackoff(), 0))

    def __enter__(self):
        wait_until(self._answers, "Redis to answer")
        return self

    def __exit__(self, *_):
        self.kill()
        self.client.close()

    def __call__(self, *command):
        return self.client.execute_command(*command)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def wait_for_replica(self):
        """Until a replica has everything written so far."""
        with self.client.client() as one:
            one.publish("tick", "")
            wait_until(lambda: one.wait(1, 200), "a replica to catch up")

    @contextmanager
    def cut_off_from(self, master):
        """This replica hears nothing until the block ends."""
        os.kill(self.process.pid, signal.SIGSTOP)
        try:
            master("CLIENT", "KILL", "TYPE", "replica")
            yield
        finally:
            os.kill(self.process.pid, signal.SIGCONT)

    def _answers(self):
        assert self.process.poll() is None, "Redis ended as it started."
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False


class Cluster(ExitStack):
    """Three masters, each with a third of the slots."""

    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self.nodes = []

    def start(self):
        for third in range(3):
            self._add()("CLUSTER", "ADDSLOTS", *range(SLOTS * third // 3, SLOTS * (third + 1) // 3))
        self._settle()
        hosts = ",".join(node.address for node in self.nodes)
        self.url = f"redis+cluster://:{quote(PASSWORD, safe='')}@{hosts}"
        return self

    def holder(self, community):
        return next(node for node in self.nodes if node("CLUSTER", "COUNTKEYSINSLOT", slot_of(community)))

    def add_replica(self, master):
        replica = self._add()
        self._settle()
        replica("CLUSTER", "REPLICATE", master.id)
        wait_until(lambda: replica.client.info()["master_link_status"] == "up", "the replica's first copy")
        return replica

    @contextmanager
    def moving(self, community, target):
        """Moves a community's slot. Inside the block its keys have gone over, and the slot has not."""
        slot, source = slot_of(community), self.holder(community)
        target("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
        source("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
        names = source("CLUSTER", "GETKEYSINSLOT", slot, 10_000)
        source("MIGRATE", HOST, target.port, "", 0, 30_000, "AUTH", PASSWORD, "KEYS", *names)
        yield
        for node in dict.fromkeys([target, source, *self.nodes]):
            node("CLUSTER", "SETSLOT", slot, "NODE", target.id)

    def _add(self):
        bus_port = free_port()
        lines = "cluster-enabled yes", f"cluster-port {bus_port}", "cluster-node-timeout 60000"
        node = self.enter_context(Node(self._folder, *lines))
        node.id = node("CLUSTER", "MYID")
        node("CLUSTER", "SET-CONFIG-EPOCH", len(self.nodes) + 1)
        for other in self.nodes:
            other("CLUSTER", "MEET", HOST, node.port, bus_port)
        self.nodes.append(node)
        return node

    def _settle(self):
        def agreed(node):
            known = node("CLUSTER", "NODES")
            return b"cluster_state:ok" in node("CLUSTER", "INFO") and all(n.id in known for n in self.nodes)

        wait_until(lambda: all(map(agreed, self.nodes)), "the cluster to form")


def slot_of(community):
    return key_slot(community.encode())


class Watched(ExitStack):
    """A master, its replica and a Sentinel."""

    def __init__(self, folder):
        super().__init__()
        self._folder = folder

    def start(self):
        self.master = self.enter_context(Node(self._folder))
        self.replica = self.add_replica(self.master)
        # Slow to suspect the master until a test kills it, so that a busy machine causes no failover.
        lines = (
            f"sentinel monitor hud {HOST} {self.master.port} 1",
            f"sentinel auth-pass hud {PASSWORD}",
            "sentinel down-after-milliseconds hud 60000",
            "sentinel failover-timeout hud 5000",
        )
        self.sentinel = self.enter_context(Node(self._folder, *lines, sentinel=True))
        wait_until(self._replica_is_known, "Sentinel to find the replica")
        self.url = (
            f"redis+sentinel://:{quote(PASSWORD, safe='')}@{self.sentinel.address}/hud"
            f"?sentinel_password={quote(SENTINEL_PASSWORD, safe='+')}"
        )
        return self

    def add_replica(self, master):
        replica = self.enter_context(Node(self._folder, f"replicaof {HOST} {master.port}"))
        master.wait_for_replica()
        return replica

    def kill_master(self):
        self.master.kill()
        self.sentinel("SENTINEL", "SET", "hud", "down-after-milliseconds", 1000)

    def wait_for_promotion(self):
        def promoted():
            return self.sentinel.client.sentinel_master("hud")["port"] == self.replica.port

        wait_until(promoted, "the replica's promotion")

    def _replica_is_known(self):
        found = self.sentinel.client.sentinel_slaves("hud")
        return found and found[0]["flags"] == "slave" and found[0]["master-link-status"] == "ok"
