"""Pages in a large site's template, for the tests of main text."""

PARAGRAPHS = [
    "A binary search tree keeps its keys in order, so that a lookup can skip half of what is left "
    "at every step. That holds only while the tree stays balanced.",
    "Inserting keys that are already sorted is the worst case. Every new node hangs to the right "
    "of the last, and the tree becomes a linked list with extra pointers.",
    "A rotation lifts one child above its parent without changing the order of the keys. Two "
    "rotations at most repair an AVL tree after an insertion, however tall it is.",
    "Red-black trees accept a little more height in return for fewer rotations, which is why most "
    "standard libraries choose them for their ordered maps and sets.",
]
PROSE = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
AROUND = ("Admissions", "Popular story", "cookies", "rights reserved", "newsletter")


def links(*names):
    return "".join(f'<li class="item"><a href="/{name}">{name}</a></li>' for name in names)


def templated(content, head="", title="Balancing trees | Example Press"):
    return f"""<!doctype html><html><head><title>{title}</title>{head}</head><body>
    <div class="cookie-notice"><p>We use cookies to improve your visit. By going on you accept
    our privacy policy.</p><button>Accept</button></div>
    <header class="masthead"><div class="logo"><a href="/">Example Press</a></div>
    <ul class="menu">{links("Home", "Admissions", "Research", "People", "Contact")}</ul></header>
    <div class="page"><main class="column"><article class="story">{content}</article></main>
    <aside class="sidebar"><h3 class="widget-title">Most read</h3>
    <ul class="popular">{links(*(f"Popular story number {n} of the week" for n in range(6)))}</ul>
    <div class="signup"><p>Sign up for our newsletter to get news in your inbox.</p></div>
    </aside></div>
    <footer class="footer"><ul class="legal">{links("Privacy", "Terms", "Jobs")}</ul>
    <p>Copyright 2019 Example Press. All rights reserved.</p></footer></body></html>"""
