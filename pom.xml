<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>cuspid</groupId>
  <artifactId>cuspid.root</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Cuspid</name>

  <licenses>
    <license>
      <name>EPL-2.0</name>
    </license>
  </licenses>

  <modules>
    <module>bundles</module>
    <module>features</module>
    <module>releng</module>
  </modules>

  <properties>
    <tycho.version>5.0.2</tycho.version>
    <junit.version>6.0.3</junit.version>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <cuspid.root>${maven.multiModuleProjectDirectory}</cuspid.root>
    <!-- Outside data for tests, which skip where the folder is absent. -->
    <cuspid.shared>${cuspid.root}/../shared</cuspid.shared>
  </properties>

  <build>
    <sourceDirectory>src</sourceDirectory>
    <testSourceDirectory>src_test</testSourceDirectory>
    <plugins>
      <plugin>
        <groupId>org.eclipse.tycho</groupId>
        <artifactId>tycho-maven-plugin</artifactId>
        <version>${tycho.version}</version>
        <extensions>true</extensions>
      </plugin>
      <plugin>
        <!-- With no environments named, the product is built for this system alone. -->
        <groupId>org.eclipse.tycho</groupId>
        <artifactId>target-platform-configuration</artifactId>
        <version>${tycho.version}</version>
        <configuration>
          <target>
            <file>${cuspid.root}/targets/cuspid.target</file>
          </target>
          <executionEnvironment>JavaSE-25</executionEnvironment>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- A bundle's src_test runs on a plain class path, without OSGi. -->
      <id>unit-tests</id>
      <activation>
        <file>
          <exists>${basedir}/src_test</exists>
        </file>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <version>${junit.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <testResources>
          <testResource>
            <directory>src_test</directory>
            <excludes>
              <exclude>**/*.java</exclude>
            </excludes>
          </testResource>
        </testResources>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <version>3.5.5</version>
            <configuration>
              <argLine>--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC</argLine>
              <systemPropertyVariables>
                <cuspid.root>${cuspid.root}</cuspid.root>
                <cuspid.shared>${cuspid.shared}</cuspid.shared>
                <java.awt.headless>true</java.awt.headless>
                <!-- Without these two, DJL calls a cloud metadata address and sends telemetry. -->
                <ai.djl.offline>true</ai.djl.offline>
                <OPT_OUT_TRACKING>true</OPT_OUT_TRACKING>
              </systemPropertyVariables>
            </configuration>
            <executions>
              <execution>
                <id>unit-tests</id>
                <goals>
                  <goal>test</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
