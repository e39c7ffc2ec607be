"""`AdminService`, whose calls are in a module for each subject."""

from dataclasses import dataclass

from citadels.services.api.admin.games import AdminGameCalls
from citadels.services.api.admin.players import PlayerCalls
from citadels.services.api.admin.reports import ReportCalls
from citadels.services.api.admin.site import SiteCalls
from citadels.services.api.service import Service
from citadels.v1 import admin_pb2 as pb


@dataclass(frozen=True)
class AdminService(AdminGameCalls, PlayerCalls, ReportCalls, SiteCalls, Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["AdminService"]
