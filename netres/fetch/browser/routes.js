// The URLs of a Vue app's fixed routes. Its menus often go there by a click, with no link.
() => {
  const apps = [...document.querySelectorAll("body, body > *, body > * > *")];
  const routers = apps.map(
    (node) => node.__vue_app__?.config.globalProperties.$router ?? node.__vue__?.$router,
  );
  const router = routers.find(Boolean);
  const paths = (router?.getRoutes?.() ?? router?.options.routes ?? []).map((route) => route.path);
  // A path with : or * has a parameter, and one such as /404 is an error's page.
  const NO_PAGE = /[:*]|^(\/error|\/exception)?\/[45]\d\d$/;
  const fixed = paths.filter((path) => !NO_PAGE.test(path)).slice(0, 500);
  return fixed.map((path) => new URL(router.resolve(path || "/").href, location.href).href);
}
