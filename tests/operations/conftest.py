def pytest_addoption(parser):
    parser.addoption("--faults", type=int, default=14, metavar="N", help="faults in the fault test")
    parser.addoption("--fault-seed", type=int, default=1, metavar="N", help="its schedule's seed")
