"""llHTTPRequest, with each platform's headers, throttles and limits on a reply."""

import re

from lummao import Key

from tests.region.limits import SECOND_LIFE, require
from tests.region.network import Request, Response

METHOD, MIMETYPE, BODY_MAXLENGTH, VERIFY_CERT, VERBOSE_THROTTLE, CUSTOM_HEADER, PRAGMA_NO_CACHE = range(7)
READABLE_TYPE = re.compile(r"$|text/|application/(json|xml|xhtml\+xml|x-www-form-urlencoded)\b")


def read_options(options):
    settings = {METHOD: "GET", MIMETYPE: "text/plain;charset=utf-8", BODY_MAXLENGTH: 2048}
    headers = {}
    values = iter(options)
    for option in values:
        require(option in range(7), f"OpenSim lacks HTTP option {option}")
        if option == CUSTOM_HEADER:
            name, value = next(values), next(values)
            require(len(name + value) <= 253, f"the header {name} is too long")
            require(not name.lower().startswith(("content-type", "x-secondlife")), f"{name} cannot be set")
            headers[name] = value
        else:
            settings[option] = next(values)
    require(len(headers) <= 8, "too many custom headers")
    require(settings[BODY_MAXLENGTH] <= 16384, "HTTP_BODY_MAXLENGTH is over 16384")
    return settings, headers


class HttpCalls:
    def llHTTPRequest(self, url, options, body):
        region, thing = self.region, self.thing
        require(re.fullmatch(r"https?://[^\x00-\x20]+", url), f"llHTTPRequest cannot use {url!r}")
        settings, headers = read_options(options)
        if region.refused_handles:
            return Key(region.refused_handles.pop(0))
        thing.request_rate.count(region.now_seconds)
        thing.owner.request_rate.count(region.now_seconds)
        headers |= {
            "Content-Type": settings[MIMETYPE],
            "X-SecondLife-Owner-Key": thing.owner.key,
            "X-SecondLife-Owner-Name": thing.owner.name,
            "X-SecondLife-Object-Key": thing.key,
            "X-SecondLife-Object-Name": thing.name,
            "X-SecondLife-Region": f"{region.name} (256000, 256000)",
            "X-SecondLife-Local-Position": "({:f}, {:f}, {:f})".format(*thing.position),
            "X-SecondLife-Shard": self.platform.shard,
        }
        if self.platform is SECOND_LIFE or "".join(headers.values()).isascii():
            request = Request(settings[METHOD], url, headers, body.encode(), region.now_seconds)
            response = region.deliver(request)
        else:
            response = Response(499, b"Request headers must contain only ASCII characters.")
        handle = self.llGenerateKey()
        if response is not None:
            if response.seconds > self.platform.http_timeout_seconds:
                response = Response(self.platform.timeout_status, seconds=self.platform.http_timeout_seconds)
            region.after(
                response.seconds, self.answer, handle, response, settings[BODY_MAXLENGTH], thing.journeys
            )
        return handle

    def answer(self, handle, response, most_bytes, journeys):
        if journeys != self.thing.journeys:
            return
        require(len(response.body) <= most_bytes, f"a reply of {len(response.body)} bytes would be cut")
        if self.platform is SECOND_LIFE:
            require(
                READABLE_TYPE.match(response.content_type), f"a {response.content_type} reply is withheld"
            )
            if response.status >= 500:
                self.server_errors.count(self.region.now_seconds)
        self.region.stir()
        self.post("http_response", handle, response.status, [], response.body.decode(errors="ignore"))
