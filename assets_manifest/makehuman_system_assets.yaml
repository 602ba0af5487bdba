description: MakeHuman's own clothes, hair, eyebrows and skins, for people.packs
licence: CC0-1.0
credit: The MakeHuman community
url: https://files.makehumancommunity.org/asset_packs/makehuman_system_assets/makehuman_system_assets_cc0.zip
file: makehuman_system_assets_cc0.zip
sha256: b542127a8e25547c7c29c19f2d1d2adb9a664c80396ecd694095dbc8028a0107
size_mb: 281
optional: true
