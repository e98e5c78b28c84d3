# A tag such as v0.1.0 publishes the archives, the packages and the image. A manual run only builds
# and tests them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { arch: amd64, runner: ubuntu-24.04 }
          - { arch: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # On Debian 12, so that the binary asks for no newer C library than that has.
      - name: Compile
        run: docker build --target binary --output target/binary .
      - name: Check the tag against the version
        if: github.event_name == 'push'
        run: test "$(target/binary/textaide --version)" = "textaide ${GITHUB_REF_NAME#v}"
      - name: Package
        run: scripts/package target/binary/textaide
      - name: Install, upgrade and remove the package
        run: scripts/test-package target/dist/*.deb
      - name: Build and try the image
        env:
          ARCH: ${{ matrix.arch }}
        run: |
          docker build --build-context binary=target/binary --tag "textaide:$ARCH" .
          echo "remind me in 1 hour to stretch" | docker run --rm -i "textaide:$ARCH" chat | grep stretch
          docker save --output "target/image-$ARCH.tar" "textaide:$ARCH"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.arch }}
          path: |
            target/dist
            target/image-*.tar
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Push the image
        run: |
          image=ghcr.io/${GH_REPO,,} version=${GITHUB_REF_NAME#v}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          for arch in amd64 arm64; do
            docker load --input "image-$arch.tar"
            docker tag "textaide:$arch" "$image:$version-$arch"
            docker push "$image:$version-$arch"
          done
          tags=(--tag "$image:$version")
          [[ $version = *-* ]] || tags+=(--tag "$image:latest")
          docker buildx imagetools create "${tags[@]}" "$image:$version"-{amd64,arm64}
      - name: Publish the release
        working-directory: dist
        run: |
          sha256sum textaide* >SHA256SUMS
          flags=(--verify-tag --notes "CHANGELOG.md lists the changes and the upgrade steps.")
          [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" ./*
