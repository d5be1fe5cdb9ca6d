"""Reading, checking, copying and erasing what is stored."""
