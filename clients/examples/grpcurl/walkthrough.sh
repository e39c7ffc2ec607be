#!/bin/sh
# The API from a shell, by reflection alone. Needs grpcurl and jq. Usage: walkthrough.sh [HOST:PORT]
set -eu
server=${1:-localhost:50051}

echo "# The server describes itself."
grpcurl -plaintext "$server" list
grpcurl -plaintext "$server" describe citadels.v1.MakeMoveRequest

echo "# Make a player, and send their token with each later call."
token=$(grpcurl -plaintext -d '{"name": "grpcurl"}' "$server" citadels.v1.LobbyService/CreatePlayer |
  jq -r .token)
call() {
  grpcurl -plaintext -H "authorization: Bearer $token" -d "$2" "$server" "citadels.v1.$1"
}

echo "# Make a game against a bot. We take the crown, so the first move is ours."
game=$(call LobbyService/CreateGame '{
  "setup": {"seats": 2, "crown": 1},
  "options": {"bots": ["greedy"], "startWhenFull": true, "botPace": "0s"}
}' | jq .game.id)

echo "# The prompt lists every legal move."
prompt=$(call GameService/GetGame "{\"gameId\": $game}" | jq .update.view.prompt)
printf '%s' "$prompt" | jq -r '.text, .offers[].notation'

echo "# A move names the prompt that it answers."
answer=$(printf '%s' "$prompt" |
  jq "{gameId: $game, promptRevision: .revision, notation: .offers[0].notation}")
call GameService/MakeMove "$answer" | jq -r '.update.facts[].text'

echo "# Leave the seat to a bot, and watch to the end."
call LobbyService/LeaveGame "{\"gameId\": $game}"
call GameService/WatchGame "{\"gameId\": $game}" | jq -c '.update.view.result // empty'

echo "# Replay it with every card open."
call ReplayService/ReplayGame "{\"gameId\": $game, \"perspective\": {\"open\": true}}" |
  jq -rs '.[].update.facts[]?.text, (last.update | "Game \(.game.id) ended at revision \(.revision).")'
