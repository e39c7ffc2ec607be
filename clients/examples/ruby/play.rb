# frozen_string_literal: true

# Plays a whole game against bots, then replays it. Usage: ruby -I generated play.rb [HOST:PORT]

require 'securerandom'
require 'citadels/v1/game_services_pb'
require 'citadels/v1/lobby_services_pb'
require 'citadels/v1/replay_services_pb'

API = Citadels::V1
address = ARGV.fetch(0, 'localhost:50051')
lobby, games, replays = [API::LobbyService, API::GameService, API::ReplayService].map do |service|
  service::Stub.new(address, :this_channel_is_insecure)
end

token = lobby.create_player(API::CreatePlayerRequest.new(name: 'Ruby')).token
metadata = { 'authorization' => "Bearer #{token}" }

options = { bots: ['greedy'] * 3, start_when_full: true, bot_pace: { seconds: 0 } }
request = API::CreateGameRequest.new(request_id: SecureRandom.uuid, setup: { seats: 4 }, options:)
game_id = lobby.create_game(request, metadata:).game.id
metadata['citadels-game'] = game_id # lets a proxy keep the game on one node

# Only the seat that must answer is sent offers, and every offer is legal.
answered = 0
games.watch_game(API::WatchGameRequest.new(game_id:), metadata:).each do |response|
  prompt = response.update&.view&.prompt
  next if prompt.nil? || prompt.offers.empty? || prompt.revision <= answered

  answered = prompt.revision
  offer = prompt.offers.to_a.sample
  offer.move.items.concat(offer.blank.candidates.first(offer.blank.min)) if offer.blank
  request = API::MakeMoveRequest.new(game_id:, prompt_revision: answered, move: offer.move)
  games.make_move(request, metadata:)
end

revision = 0
replays.replay_game(API::ReplayGameRequest.new(game_id:, perspective: { open: true })).each do |response|
  revision = response.update.revision
  response.update.facts.each { |fact| puts fact.text }
end
puts "Game #{game_id} ended at revision #{revision}."
