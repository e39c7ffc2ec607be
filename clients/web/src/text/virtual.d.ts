/** Made by `build/texts.ts`. */
declare module "virtual:texts" {
  const loaders: Record<
    import("./languages").Language,
    () => Promise<{ default: Record<string, string> }>
  >;
  export default loaders;
}
