from tests.permissions import GMS

COMMANDS = {
    "fsrpg": [(GMS, "trait give Ann flaw Vain | trait remove Ann Brave | trait effect Ann Brave")],
}
