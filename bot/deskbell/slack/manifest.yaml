display_information:
  name: deskbell
  description: The guest reviews worth your attention, and tips against your rivals.
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: false
  bot_user:
    display_name: deskbell
    always_online: false
  slash_commands:
    - command: /deskbell
      description: Tips, open alerts and settings
      usage_hint: tips [hotel] [topic], or help for the rest
      should_escape: true
oauth_config:
  scopes:
    bot:
      - chat:write
      - commands
      - files:write # charts
      - reactions:read # votes by emoji, where a hotel turns them on
      - channels:history # to find a post whose reply was lost, and not post it twice
      - groups:history
      - channels:read # who is in a hotel's channel, and whether it is shared
      - groups:read
      - users:read # who is an admin, and who is from another organisation
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_home_opened
      - reaction_added
      - reaction_removed
