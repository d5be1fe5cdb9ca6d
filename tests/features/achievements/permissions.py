from tests.permissions import GMS

COMMANDS = {
    "insilico": [(GMS, "achievement | achievement grant Ann Brave | achievement remove Ann Hero")],
}
