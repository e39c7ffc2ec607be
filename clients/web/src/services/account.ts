import { createClient } from "@connectrpc/connect";
import { AccountService } from "../gen/citadels/v1/account_pb";
import { transport } from "../transport";

export const accountService = createClient(AccountService, transport);
