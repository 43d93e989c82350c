#!/bin/sh
# Builds the bot into classes/, with Debian's jars linked into lib/.
set -eu
mkdir -p lib generated classes/META-INF/native
for jar in grpc-api grpc-context grpc-core grpc-netty grpc-protobuf grpc-protobuf-lite grpc-stub protobuf guava \
    perfmark-api geronimo-annotation-1.3-spec netty-buffer netty-codec netty-codec-http netty-codec-http2 \
    netty-common netty-handler netty-resolver netty-tcnative netty-transport; do
    ln -sf "/usr/share/java/$jar.jar" lib/
done
# Debian's Netty can speak gRPC over TLS only through this library, and looks for it under another name.
ln -sf /usr/lib/*/jni/libnetty-tcnative.so classes/META-INF/native/libnetty_tcnative.so
protoc -I proto --plugin=protoc-gen-grpc="$(command -v grpc_java_plugin)" --java_out=generated \
    --grpc_out=generated proto/arena/v1/*.proto
javac -cp 'lib/*' -sourcepath generated -d classes Bot.java
