import { createClient } from "@connectrpc/connect";
import { CatalogService } from "../gen/citadels/v1/catalog_pb";
import { transport } from "../transport";

export const catalogService = createClient(CatalogService, transport);
