import { createClient } from "@connectrpc/connect";
import { AdminService } from "../gen/citadels/v1/admin_pb";
import { transport } from "../transport";

export const adminService = createClient(AdminService, transport);
