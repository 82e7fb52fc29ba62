"""Sites that are empty without their scripts: real docsify and Vue, and bare shells."""

import json
import shutil

import pytest

from tests.support.process import ROOT
from tests.support.web import Reply

SCRIPT, JSON = "text/javascript", "application/json"
_MODIFIED = {"Last-Modified": "Tue, 14 Nov 2023 22:13:20 GMT"}

needs_browser = pytest.mark.skipif(
    not (shutil.which("chromium") or shutil.which("chromium-browser")),
    reason="chromium is not on PATH",
)


def library(site, path):
    """Serves a file of an npm package, and returns its script tag."""
    file = ROOT / ".tools" / "npm" / path
    if not file.exists():
        pytest.skip(f"{path} is absent: run scripts/install-test-tools")
    url = site.add(f"/{file.name}", file.read_bytes(), content_type=SCRIPT)
    return f'<script src="{url}"></script>'


def shell(code, head=""):
    """`code` may await, and calls show() with the page's HTML."""
    return (
        f'<!doctype html><title>App</title>{head}<div id="app"></div><script>'
        "const show = (html) => { document.getElementById('app').innerHTML = html };"
        "const text = async (...ask) => (await fetch(...ask)).text();"
        f"(async () => {{ {code} }})()</script>"
    )


def markdown(site, name, text):
    site.add(f"/{name}.md", text, headers=_MODIFIED, content_type="text/markdown; charset=utf-8")


def docsify(site, pages, menu=None):
    """`pages` maps names to Markdown. `menu` holds the names that the sidebar links to."""
    for name, text in pages.items():
        markdown(site, name, text)
    markdown(site, "_sidebar", "\n".join(f"- [{name}](/{name}.md)" for name in menu or pages))
    return site.add(
        "/",
        '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/theme.css">'
        '<div id="app"></div><script>window.$docsify = {loadSidebar: true, subMaxLevel: 2}</script>'
        + library(site, "docsify/lib/docsify.min.js"),
        etag=True,
    )


def vue(site, lessons, history):
    """`history` is Hash or "". Each lesson's text comes from an API, and its view from a module."""
    for name, text in lessons.items():
        site.add(f"/api/lessons/{name}", json.dumps({"text": text}), content_type=JSON)
    view = """export default {
        data: () => ({text: ''}), template: '<main><p>{{ text }}</p></main>',
        async created() {
            this.text = (await (await fetch('/api/lessons/' + this.$route.params.name)).json()).text
        }}"""
    site.add("/lesson.js", view, content_type=SCRIPT)
    links = "".join(f'<router-link to="/lessons/{name}">{name}</router-link>' for name in lessons)
    page = f"""<!doctype html><title>Course</title><div id="app"></div>
        <noscript>Please enable JavaScript</noscript>
        {library(site, "vue/dist/vue.global.prod.js")}
        {library(site, "vue-router/dist/vue-router.global.prod.js")}
        <script>
        const router = VueRouter.createRouter({{
            history: VueRouter.createWeb{history}History(),
            routes: [
                {{path: '/', component: {{template: '<p>Welcome to the course</p>'}}}},
                {{path: '/old', redirect: '/lessons/{next(iter(lessons))}'}},
                {{path: '/lessons/:name', component: () => import('/lesson.js')}},
            ]}});
        const old = '{'<router-link to="/old">old</router-link>' if history else ""}';
        Vue.createApp({{template: `<nav>{links}${{old}}</nav><router-view/>`}})
            .use(router).mount('#app');
        </script>"""
    site.route("/robots.txt", lambda request: Reply(status=404))
    site.fallback = lambda request: Reply(page)
    return site.url()
