"""One crawl that the tests of a module share, since a crawl's process is the dear part."""

from contextlib import ExitStack, closing, contextmanager

from tests.support.crawls import Netres
from tests.support.web import Site


class Scene:
    """A collection, and sites that are made on first use of their name."""

    def __init__(self, netres, stack):
        self.netres = netres
        self.ran = None
        self.sites = {}
        self._stack = stack

    def __getitem__(self, name):
        if name not in self.sites:
            self.sites[name] = self._stack.enter_context(Site())
        return self.sites[name]

    def stored(self, name):
        """The paths that the collection has of this site."""
        origin = self[name].origin
        return {u.removeprefix(origin) for u in self.netres.stored() if u.startswith(f"{origin}/")}

    def why(self, name, path):
        answer = self.netres.why(self[name].url(path))
        return answer["outcome"], answer["detail"]

    def outcome(self, name, path):
        return self.why(name, path)[0]

    def item(self, name, path):
        return self.netres.item(self[name].url(path))

    def content(self, name, path):
        return self.netres.content(self[name].url(path))


@contextmanager
def scene(request, mode="local"):
    """For a module's fixture."""
    with ExitStack() as stack:
        settings = {}
        if mode == "cluster":
            postgres, redis = map(request.getfixturevalue, ("postgres", "redis_server"))
            url = postgres.start().new_database()
            stack.callback(postgres.drop_database, url)
            settings = {"NETRES_DATABASE_URL": url, "REDIS_URL": redis.start().url}
        folder = request.getfixturevalue("tmp_path_factory").mktemp("scene")
        yield Scene(stack.enter_context(closing(Netres(folder, **settings))), stack)


def words(number):
    """A text of its own for each number, with no digit in it."""
    return "".join("abcdefghij"[int(digit)] for digit in str(number))
