package channel

import (
	"fmt"
	"strings"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/internal/channel/discord"
	"osagent/backend/internal/channel/telegram"
	"osagent/backend/internal/channel/zalo"
	"osagent/backend/internal/database"
	"osagent/backend/protocol"
)

// services is the one place that names them.
func services() []bot.Service {
	return []bot.Service{telegram.Service(), discord.Service(), zalo.Service()}
}

// Services returns those on which a channel can be made.
func Services() (all []protocol.ChannelService) {
	for _, service := range services() {
		all = append(all, service.ChannelService)
	}
	return all
}

// serviceOf does not quote a wrong id, which could be a token in the wrong place.
func serviceOf(id string) (bot.Service, error) {
	var ids []string
	for _, service := range services() {
		if ids = append(ids, service.ID); service.ID == database.Fold(id) {
			return service, nil
		}
	}
	return bot.Service{}, fmt.Errorf("the service must be one of %s", strings.Join(ids, ", "))
}
