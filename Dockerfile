# `npm run check-package -- --dockerfile` runs these steps outside a container. It knows only the forms used here.

# The full image has the compiler that better-sqlite3 needs where it has no prebuilt binary.
FROM node:22-bookworm AS build
WORKDIR /build/source
COPY . .
RUN npm ci
RUN npm pack --ignore-scripts --loglevel=warn --pack-destination ..
WORKDIR /opt/skillwire
RUN echo '{ "private": true, "type": "module", "allowScripts": { "better-sqlite3": true } }' > package.json
RUN npm install /build/skillwire-*.tgz
WORKDIR /data

FROM node:22-bookworm-slim
COPY --from=build /opt/skillwire /opt/skillwire
# A new volume takes its owner from this empty folder.
COPY --from=build --chown=node:node /data /data
ENV PATH=/opt/skillwire/node_modules/.bin:$PATH
ENV SKILLWIRE_HOST=0.0.0.0 SKILLWIRE_PORT=4000 SKILLWIRE_DATA=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 4000
HEALTHCHECK --start-period=60s CMD node -e "fetch('http://127.0.0.1:$SKILLWIRE_PORT/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"
CMD ["skillwire", "serve"]
