import pytest

from support.needs import commit
from support.release_one import RELEASE_ONE, unpack_release_one


@pytest.fixture(scope="session")
def release_one(tmp_path_factory, _own_home):
    """An environment in which Python imports every one of Felt's packages from release one."""
    commit(RELEASE_ONE)
    return unpack_release_one(tmp_path_factory.mktemp("release-one"))
