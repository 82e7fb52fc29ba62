"""docker-compose.yml as Compose itself reads it. No container is built or run."""

import fnmatch
import json
import re
import subprocess

import pytest

from tests.support.process import ROOT, MissingProgram, find_program

SECRETS = {
    name: f"secret{number}"
    for number, name in enumerate(
        re.findall(r"^(\w+)=$", (ROOT / ".env.example").read_text(), re.M)
    )
}
DOCKERFILE = (ROOT / "Dockerfile").read_text()
STAGES = dict(re.findall(r"^FROM \S+ AS (\w+)$(.*?)(?=^FROM|\Z)", DOCKERFILE, re.M | re.S))


def compose(variables):
    try:
        program = find_program("docker-compose")
    except MissingProgram as error:
        pytest.skip(str(error))
    command = [program, "--env-file", ".env.example", "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


def read_services(**variables):
    done = compose(SECRETS | variables)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


@pytest.fixture(scope="module")
def services():
    return read_services()


@pytest.mark.parametrize("name", SECRETS)
def test_no_secret_has_a_default(name):
    done = compose({key: value for key, value in SECRETS.items() if key != name})
    assert done.returncode != 0
    assert name in done.stderr


def test_nothing_is_published_beyond_loopback(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert not any("network_mode" in service for service in services.values())


def test_every_service_is_checked_keeps_its_data_and_is_not_root(services):
    assert set(services) == {"postgres", "redis", "worker", "dashboard", "scrapyd"}
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert {volume["type"] for volume in service["volumes"]} == {"volume"}
        assert service["user"] in ("netres", "postgres", "redis")


def test_workers_wait_and_nothing_stops_them_scaling(services):
    assert services["worker"]["command"] == ["netres", "crawl", "combined", "-a", "wait=1"]
    assert not {"ports", "container_name"} & set(services["worker"])
    assert read_services(NETRES_SPIDER="quiz")["worker"]["command"][2] == "quiz"


@pytest.mark.parametrize("name", ["worker", "dashboard", "scrapyd"])
def test_all_parts_share_one_collection(services, name):
    environment = services[name]["environment"]
    assert f":{SECRETS['POSTGRES_PASSWORD']}@postgres:" in environment["NETRES_DATABASE_URL"]
    assert f":{SECRETS['REDIS_PASSWORD']}@redis:" in environment["REDIS_URL"]
    mounts = {volume["source"]: volume["target"] for volume in services[name]["volumes"]}
    assert environment["FILES_STORE"] == mounts["collection"] + "/files"
    assert environment["NETRES_HOME"] == mounts["collection"]
    assert services[name]["build"]["target"] in STAGES


def test_no_installed_netres_shadows_the_deployed_egg(services):
    stage = STAGES["dependencies"] + STAGES[services["scrapyd"]["build"]["target"]]
    assert re.findall(r"^COPY (.*) ", stage, re.M) == ["requirements.txt", "requirements-dev.txt"]


def test_all_that_the_image_copies_exists_and_is_not_ignored():
    allowed = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.M)
    for source in " ".join(re.findall(r"^COPY (.*) ", DOCKERFILE, re.M)).split():
        assert "*" in source or (ROOT / source).exists()
        assert any(fnmatch.fnmatch(source, pattern) for pattern in allowed)
