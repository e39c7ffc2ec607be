import { createClient } from "@connectrpc/connect";
import { transport } from "../api";
import { AccountService } from "../gen/citadels/v1/account_pb";
import { AdminService } from "../gen/citadels/v1/admin_pb";

export const accountService = createClient(AccountService, transport);
export const adminService = createClient(AdminService, transport);
