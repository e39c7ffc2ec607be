import { createClient } from "@connectrpc/connect";
import { ChatService } from "../gen/citadels/v1/chat_pb";
import { transport } from "../transport";

export const chatService = createClient(ChatService, transport);
