import { useGetAccount } from "@/api/generated";
import { Loaded } from "@/ui/States";
import { Dotfiles } from "./Dotfiles";
import { GitAccess } from "./GitAccess";
import { Providers } from "./Providers";

export function AccountSection() {
  const account = useGetAccount();
  return (
    <Loaded query={account} label="your accounts">
      {(mine) => (
        <>
          <Providers providers={mine.providers} />
          <GitAccess account={mine} />
          <Dotfiles files={mine.dotfiles} />
        </>
      )}
    </Loaded>
  );
}
