import { createClient } from "@connectrpc/connect";
import { NoticeService } from "../gen/citadels/v1/notice_pb";
import { transport } from "../transport";

export const noticeService = createClient(NoticeService, transport);
