"""Hands e-mail to the operator's SMTP server."""

from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from urllib.parse import urlsplit

import aiosmtplib
from werkzeug.urls import iri_to_uri

from citadels.services.notices.settings import NoticeOptions
from citadels.services.runtime import metrics
from citadels.services.runtime.logs import log
from citadels.services.site.face import Site
from citadels.tables.refusal import Refusal

ATTEMPTS = 30  # of a job that sends e-mail: about 18 hours
# Folding would encode the long link in a header, and mail programs would then miss it.
_POLICY = SMTP.clone(cte_type="7bit", refold_source="none")


class Post:
    def __init__(self, options: NoticeOptions, site: Site) -> None:
        self._smtp = options.smtp
        self._site = site
        self.offered = options.smtp is not None

    def require_offered(self) -> None:
        if not self.offered:
            raise Refusal("NO_EMAIL", "no_email")

    async def send(self, to: str, subject: str, text: str, unsubscribe: str = "") -> None:
        """Sends plain text. It raises unless that is taken, or its address is refused for good."""
        if (smtp := self._smtp) is None:
            return
        user, _, domain = smtp.sender.partition("@")
        domain = domain or urlsplit(self._site.url).hostname or smtp.host
        message = EmailMessage(_POLICY)
        message["From"] = sender = Address(self._site.name, user or "noreply", domain)
        message["To"], message["Subject"] = to, f"{self._site.name}: {subject}"
        message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=domain)
        message["Auto-Submitted"] = "auto-generated"
        if unsubscribe:
            message.set_raw("List-Unsubscribe", f"<{iri_to_uri(unsubscribe)}>")
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        message.set_content(text)
        try:
            await aiosmtplib.send(
                message.as_bytes(),
                sender=sender.addr_spec,
                recipients=[to],
                hostname=smtp.host,
                port=smtp.port,
                username=smtp.user or None,
                password=smtp.password or None,
                use_tls=smtp.tls,
                start_tls=not smtp.tls and _needs_tls(smtp.host, smtp.user),
                timeout=30,
            )
        except (aiosmtplib.SMTPException, OSError) as error:
            refused = getattr(error, "recipients", None)
            code = getattr(refused[0] if refused else error, "code", 0)
            # Without the server's words, which may quote the address.
            log.warning("e-mail not sent", error=type(error).__name__, code=code)
            final = refused and code >= 500
            metrics.NOTICES.labels("email", "refused" if final else "delayed").inc()
            if not final:
                raise
        else:
            metrics.NOTICES.labels("email", "sent").inc()


def _needs_tls(host: str, user: str) -> bool | None:
    """A password never leaves this machine without TLS. None uses TLS if the server offers it."""
    return False if host in ("localhost", "127.0.0.1", "::1") else bool(user) or None
