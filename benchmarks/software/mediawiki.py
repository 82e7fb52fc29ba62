"""Debian's `mediawiki`, on SQLite."""

from pathlib import Path
from secrets import token_hex

from benchmarks.software.content import ARTICLES, PDFS
from benchmarks.software.php import PhpSite

_PROGRAM = Path("/usr/share/mediawiki")
_OWN = ("LocalSettings.php", "images")


class MediaWiki(PhpSite):
    def install(self):
        root, pages, files = self.root, self.folder / "pages", self.folder / "files"
        for folder in (root / "images", pages, files):
            folder.mkdir(parents=True)
        for part in _PROGRAM.iterdir():
            if part.suffix == ".php" and part.name not in _OWN:
                self.copy(part)
            elif part.name not in _OWN:
                (root / part.name).symlink_to(part)
        settings = root / "LocalSettings.php"
        self._maintain(
            *("install", "--dbtype=sqlite", f"--dbpath={self.folder}/db", f"--confpath={root}"),
            *(f"--server={self.origin}", "--scriptpath=", "--skins=Vector"),
            *(f"--pass={token_hex(12)}", "Course wiki", "Admin"),
        )
        with settings.open("a") as file:
            file.write(
                "\n$wgEnableUploads = true; $wgFileExtensions[] = 'pdf'; $wgPingback = false;"
                f"$wgCacheDirectory = '{self.folder}/cache'; $wgUploadDirectory = '{root}/images';"
            )
        for name, body in PDFS.items():
            (files / name).write_bytes(body)
        (pages / "Main Page.txt").write_text("\n".join(f"* [[{one.name}]]" for one in ARTICLES))
        for one in ARTICLES:
            parts = [f"== {one.title} ==", *one.paragraphs, f"See [[{one.next}]]."]
            parts += [f"[[File:{one.pdf}]]"] * bool(one.pdf) + [f"[[Category:{one.category}]]"]
            (pages / f"{one.name}.txt").write_text("\n\n".join(parts))
        self._maintain("importImages", files)
        self._maintain("importTextFiles", "--overwrite", "--rc", *sorted(pages.iterdir()))
        self._maintain("runJobs")

    def command(self):
        return ["env", f"MW_INSTALL_PATH={self.root}", *super().command()]

    def _maintain(self, script, *words):
        self.php(_PROGRAM / "maintenance" / f"{script}.php", *words, MW_INSTALL_PATH=str(self.root))
