import pytest

from cardlog.replays import bundled_games, import_games


@pytest.fixture
def visit(serve, open_page):
    def visit(*arguments, **options):
        server = serve(*arguments)
        page = open_page(server.root, server.url.removeprefix(server.root), **options)
        page.wait_for_selector("main:visible")
        page.server = server
        return page

    return visit


@pytest.fixture
def lost(library):
    import_games(library, bundled_games()["doublet-cell-loss"], name="lost", mine=True)
    return library.game("lost")
