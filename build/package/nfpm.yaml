name: runboard
arch: ${ARCH}
version: ${VERSION}
section: devel
priority: optional
maintainer: Runboard maintainers
description: |-
  Kanban board and command gate for terminal coding agents
  Runboard shows a repository's cards, and runs the commands of coding agents.
  Ordinary work runs at once in a sandbox, and can be undone. Whatever reaches
  past the project waits for the owner's answer.
depends:
  - bubblewrap (>= 0.8)
  - libc6 (>= 2.34)
  - libgtk-3-0 | libgtk-3-0t64
  - libwebkit2gtk-4.1-0
recommends:
  - git
  - gnome-keyring | kwallet6 | keepassxc
  - xdg-utils
contents:
  - { src: build/.cache/linux/bin/*, dst: /usr/bin/ }
  - { src: build/.cache/linux/share, dst: /usr/share, type: tree }
scripts:
  postinstall: build/package/after-install
  postremove: build/package/after-remove
