from tests.permissions import GMS, A

COMMANDS = {"insilico": [(GMS, "announce The bar is open")]}

ROUTES = [(GMS, f"POST {A}/announcements", {"message": "The bar is open"})]
